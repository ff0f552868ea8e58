BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE answers (
	project_id BIGINT NOT NULL, 
	task_id BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	annotator BIGINT, 
	is_skip BOOLEAN NOT NULL, 
	given_at DOUBLE NOT NULL, is_truth BOOLEAN DEFAULT '0' NOT NULL, seconds DOUBLE, labels JSON DEFAULT '{}' NOT NULL, accepted JSON DEFAULT '[]' NOT NULL, 
	PRIMARY KEY (project_id, task_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1,30,18,2,0,1799179612.43235,0,5.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,30,21,3,0,1.79917961919795393942e+09,0,3.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,30,22,4,0,1.79917961994633102424e+09,0,2.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,5,17,3,0,1.79917961006369209282e+09,0,4.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,5,20,2,0,1.79917961666408205033e+09,0,7.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,86,19,3,0,1.79917961429543900491e+09,0,6.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,86,23,2,0,1.79917962090969705581e+09,0,4.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,46,15,4,1,1.79917960692130398745e+09,0,2.0,'{}','[]');
INSERT INTO "answers" VALUES(1,46,16,2,0,1.79917960839031910893e+09,0,3.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,46,24,3,0,1.79917962283001089092e+09,0,5.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,47,26,3,0,1.79917962616178107263e+09,0,7.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,47,30,2,0,1.7991796365743730068e+09,0,5.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,91,25,2,0,1.79917962401343202588e+09,0,6.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,91,28,3,0,1.79917963170075488089e+09,0,4.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,91,29,4,0,1.79917963315961408612e+09,0,2.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,12,31,3,0,1.79917963995386910439e+09,0,6.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,12,27,2,0,1799179628.51775,0,3.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,84,32,2,0,1.79917964367011308664e+09,0,7.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,7,33,3,0,1.79917964770338797576e+09,0,3.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,79,34,2,0,1799179650.57791,0,4.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,4,36,4,0,1.79917965480984807019e+09,0,2.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,4,35,3,0,1.79917965254592800141e+09,0,5.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,2,37,2,0,1.79917966016593790052e+09,0,6.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,80,38,3,0,1.79917966249061393735e+09,0,7.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,89,39,2,0,1.79917966530082511908e+09,0,3.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,13,40,3,0,1.7991796685082719326e+09,0,4.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,33,42,3,0,1.79917967449720406529e+09,0,6.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,33,43,4,0,1.79917967555541896814e+09,0,2.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,67,41,2,0,1.79917967222971606259e+09,0,5.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,28,50,3,0,1.79917967907457900045e+09,0,3.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,66,46,2,0,1.79917967731825804707e+09,0,7.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,57,60,2,0,1799179683.92265,0,6.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,19,56,3,0,1.7991796822813858986e+09,0,5.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,71,53,2,0,1.79917968051048898694e+09,0,4.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,51,68,2,0,1.79917968748977804183e+09,0,3.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,58,63,3,0,1799179685.5019,0,7.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,58,65,4,0,1.7991796861188089848e+09,0,2.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,25,77,3,0,1.79917969205097699162e+09,0,6.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,59,74,2,0,1799179690.14529,0,5.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,93,71,3,0,1799179688.65083,0,4.0,'{"label": "food"}','["label"]');
INSERT INTO "answers" VALUES(1,87,86,4,0,1.79917969768227696417e+09,0,2.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,87,84,3,0,1.79917969668899488454e+09,0,3.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,98,80,2,0,1799179694.69633,0,7.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,45,96,2,0,1.79917973471773695948e+09,0,4.0,'{"label": "food"}','["label"]');
INSERT INTO "answers" VALUES(1,74,97,3,0,1.79917973619911503785e+09,0,5.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,20,98,2,0,1.79917973811787199975e+09,0,6.0,'{"label": "travel"}','[]');
INSERT INTO "answers" VALUES(1,54,99,3,0,1.79917974010870909693e+09,0,7.0,'{"label": "food"}','["label"]');
INSERT INTO "answers" VALUES(1,76,100,2,0,1.79917974154068589214e+09,0,3.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,15,103,2,0,1.79917974508067393299e+09,0,5.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,94,107,2,0,1.799179750457602024e+09,0,4.0,'{"label": "money"}','[]');
INSERT INTO "answers" VALUES(1,41,106,3,0,1.79917974929859709738e+09,0,3.0,'{"label": "sport"}','["label"]');
INSERT INTO "answers" VALUES(1,22,101,3,0,1.79917974301151394845e+09,0,4.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,22,102,4,0,1.79917974387433290484e+09,0,2.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,22,105,2,0,1.79917974835313510895e+09,0,7.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,72,104,3,0,1.79917974712318110464e+09,0,6.0,'{"label": "sport"}','[]');
INSERT INTO "answers" VALUES(1,37,110,2,0,1.79917975381917405125e+09,0,6.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,24,108,3,0,1799179751.87388,0,5.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,24,109,4,0,1799179752.52286,0,2.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,70,114,2,0,1.79917975727109694487e+09,0,3.0,'{"label": "food"}','["label"]');
INSERT INTO "answers" VALUES(1,90,111,3,0,1.79917975582934689523e+09,0,7.0,'{"label": "money"}','["label"]');
INSERT INTO "answers" VALUES(1,44,121,2,0,1.79917976068864202501e+09,0,5.0,'{"label": "sport"}','["label"]');
INSERT INTO "answers" VALUES(1,36,117,3,0,1.79917975871242189411e+09,0,4.0,'{"label": "sport"}','["label"]');
INSERT INTO "answers" VALUES(1,42,124,3,0,1.79917976226381301878e+09,0,6.0,'{"label": "food"}','[]');
INSERT INTO "answers" VALUES(1,42,126,4,0,1.79917976337456798551e+09,0,2.0,'{"label": "food"}','[]');
CREATE TABLE attachments (
	project_id BIGINT NOT NULL, 
	task_id BIGINT NOT NULL, 
	name VARCHAR NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (project_id, task_id, name), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE job_totals (
	project_id BIGINT NOT NULL, 
	job VARCHAR NOT NULL, 
	runs BIGINT NOT NULL, 
	errors BIGINT NOT NULL, 
	seconds DOUBLE NOT NULL, 
	PRIMARY KEY (project_id, job), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "job_totals" VALUES(1,'round',93,0,211.584627755999);
INSERT INTO "job_totals" VALUES(1,'review',41,0,1.06148044750016197208e+01);
INSERT INTO "job_totals" VALUES(1,'supply',5,0,4.92243927299978167866e+00);
CREATE TABLE prelabels (
	project_id BIGINT NOT NULL, 
	task_id BIGINT NOT NULL, 
	result JSON NOT NULL, 
	is_refused BOOLEAN NOT NULL, 
	PRIMARY KEY (project_id, task_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "prelabels" VALUES(1,71,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,58,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,93,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,98,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,45,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,74,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,54,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,22,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,15,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,41,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["sport"]}}]',0);
INSERT INTO "prelabels" VALUES(1,37,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,38,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,24,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,68,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,6,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,90,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,75,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,3,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,27,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,92,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,57,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,35,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,85,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,64,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,65,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,1,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,100,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,83,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
INSERT INTO "prelabels" VALUES(1,50,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,43,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,18,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,11,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,36,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["sport"]}}]',0);
INSERT INTO "prelabels" VALUES(1,44,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["sport"]}}]',0);
INSERT INTO "prelabels" VALUES(1,52,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["food"]}}]',0);
INSERT INTO "prelabels" VALUES(1,34,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,14,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,95,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,88,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,32,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,26,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["sport"]}}]',0);
INSERT INTO "prelabels" VALUES(1,96,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,17,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,81,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,97,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,23,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,39,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["travel"]}}]',0);
INSERT INTO "prelabels" VALUES(1,55,'[{"from_name": "label", "to_name": "item", "type": "choices", "value": {"choices": ["money"]}}]',0);
CREATE TABLE projects (
	id BIGINT NOT NULL, 
	created_at VARCHAR NOT NULL, 
	connected_at DOUBLE NOT NULL, 
	title VARCHAR NOT NULL, 
	chosen_options JSON NOT NULL, 
	original_settings JSON NOT NULL, 
	backend_id BIGINT, 
	backend_title VARCHAR NOT NULL, 
	backend_url VARCHAR NOT NULL, 
	phase VARCHAR NOT NULL, 
	pause_reason VARCHAR, 
	prelabels_were_on BOOLEAN NOT NULL, 
	round_error VARCHAR, 
	supply_error VARCHAR, 
	failed_at DOUBLE NOT NULL, 
	webhook_note VARCHAR, 
	features_note VARCHAR, 
	cursor JSON NOT NULL, 
	is_loading BOOLEAN NOT NULL, 
	task_total BIGINT NOT NULL, 
	tasks_encoded BIGINT NOT NULL, 
	data_version BIGINT NOT NULL, 
	work_version BIGINT NOT NULL, 
	labels_seen BIGINT NOT NULL, 
	changed_at DOUBLE NOT NULL, 
	audited_at DOUBLE NOT NULL, 
	retrain_requested BIGINT NOT NULL, 
	retrain_synced BIGINT NOT NULL, 
	retrain_ranked BIGINT NOT NULL, 
	retrain_published BIGINT NOT NULL, 
	retrain_by_admin BIGINT NOT NULL, 
	retrained_at DOUBLE NOT NULL, 
	labels_at_retrain BIGINT NOT NULL, 
	reserve_places_used BIGINT NOT NULL, 
	published_at DOUBLE, ranking_note VARCHAR, voting_state JSON, voting_note VARCHAR, review_error VARCHAR, overlaps_to_write BIGINT DEFAULT '0' NOT NULL, label_config VARCHAR DEFAULT '' NOT NULL, copied_version VARCHAR, awaits_consent BOOLEAN DEFAULT '0' NOT NULL, other_models JSON DEFAULT '{}' NOT NULL, is_paused_by_admin BOOLEAN DEFAULT '0' NOT NULL, is_encoding BOOLEAN DEFAULT '0' NOT NULL, removal JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "projects" VALUES(1,'2027-01-05T20:06:08.615439Z',1.79917959013011574741e+09,'Texts','{"strategy": "auto", "estimator": "auto", "score": "auto", "similarity": "cosine", "alpha": "auto", "cold_start": "auto", "retrain": "every:25", "depth": 77, "text_features": "tfidf", "votes": "adaptive", "most_votes": 3, "target": 0.9, "random_share": 0.4, "prelabel": true, "control": "", "embedding_field": ""}','{"sampling": "Sequential sampling", "model_version": "", "show_collab_predictions": true}',1,'label-ranker','http://ranker.example.com:9090','live',NULL,1,NULL,NULL,0.0,NULL,NULL,'{"reading_key": "68b9b53cdc8e7b6dbaace9e0", "start_over_at": 1799265991.9760547, "newest": "2027-01-05T20:10:09.367350Z", "read_from": "2027-01-05T20:10:07.367350Z", "settled": "2027-01-05T20:09:36.364644Z", "mark": "2027-01-05T20:10:09.367350Z", "marked_at": 1799179839.2297666, "sweeps": [], "other_models": {}, "predictions_read_at": 0.0}',0,100,100,1,48,63,1799179766.65014,1.79917986946046090128e+09,4,4,4,4,4,1.79917979501790404315e+09,63,100,1.79917980949760484697e+09,NULL,'{"votes": "adaptive", "original_maximum": 1, "own_overlaps": {}, "last_old_answer": 0, "unfinished": [], "is_changing": false}',NULL,NULL,0,'<View><Text name="item" value="$item"/><Choices name="label" toName="item" choice="single" showInline="true"><Choice value="food"/><Choice value="money"/><Choice value="sport"/><Choice value="travel"/></Choices></View>',NULL,0,'{}',0,0,NULL);
CREATE TABLE retrains (
	project_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	by_admin BOOLEAN NOT NULL, 
	labels BIGINT NOT NULL, 
	ranked_at DOUBLE NOT NULL, 
	published_at DOUBLE, 
	PRIMARY KEY (project_id, number), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "retrains" VALUES(1,1,0,0,1.79917959402187919611e+09,1.79917959816264724729e+09);
INSERT INTO "retrains" VALUES(1,2,0,15,1.79917967170756602293e+09,1.79917973067262339592e+09);
INSERT INTO "retrains" VALUES(1,3,0,36,1.79917974675657844538e+09,1.79917978377196788788e+09);
INSERT INTO "retrains" VALUES(1,4,1,46,1.79917979500701951983e+09,1.7991798095062232017e+09);
CREATE TABLE reviews (
	project_id BIGINT NOT NULL, 
	work_version BIGINT NOT NULL, 
	labels_seen BIGINT NOT NULL, 
	data_version BIGINT NOT NULL, 
	report JSON NOT NULL, 
	opinions JSON NOT NULL, history JSON DEFAULT '{}' NOT NULL, 
	PRIMARY KEY (project_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "reviews" VALUES(1,48,63,1,'{"crowds": [{"question": "label", "votes": 63, "classes": {"money": 13, "travel": 12, "food": 12, "sport": 9}, "agreement": 0.7777777777777778, "annotators": [{"id": 2, "name": "simulated-0@example.com", "votes": 27, "accepted": 6, "skips": 0, "seconds_a_task": 5.0, "checked": 7, "accuracy": 0.9583066685155885, "interval": [0.8343066422591486, 0.9992506585844926], "is_spammer": false, "confusions": []}, {"id": 3, "name": "simulated-1@example.com", "votes": 27, "accepted": 9, "skips": 0, "seconds_a_task": 5.0, "checked": 11, "accuracy": 0.955169078435567, "interval": [0.8343981211847729, 0.9992510722941821], "is_spammer": false, "confusions": []}, {"id": 4, "name": "simulated-2@example.com", "votes": 9, "accepted": 2, "skips": 1, "seconds_a_task": 2.0, "checked": 6, "accuracy": 0.5910979439649556, "interval": [0.2885105520672645, 0.8596408152998792], "is_spammer": false, "confusions": []}], "disputed_count": 3, "disputed": [{"task_id": 22, "label": "money", "confidence": 0.9, "rival": "sport", "rival_confidence": 0.01145942322909832, "votes": {"money": 2, "sport": 1}}, {"task_id": 33, "label": "food", "confidence": 0.9967592358589172, "rival": "sport", "rival_confidence": 0.002235559979453683, "votes": {"food": 1, "sport": 1}}, {"task_id": 30, "label": "travel", "confidence": 0.9993829727172852, "rival": "sport", "rival_confidence": 0.0003922003379557282, "votes": {"travel": 2, "sport": 1}}], "likely_wrong_count": 0, "likely_wrong": [], "shunned_count": 0, "shunned": []}], "learning": {"question": "label", "advice": "keep going", "reason": "The last third of the labels changed 1.4% of the model''s answers, so it has not settled. The target of 90% is not shown to be met.", "has_learnt": true, "accuracy": {"labels": 46, "accuracy": 0.8960812367055646, "low": 0.6199496497400488, "high": 0.9863214526624067, "tasks": 13}, "curve": [{"labels": 10, "accuracy": 0.8020505060757177, "low": 0.44152233901395876, "high": 0.9707308816327556, "tasks": 8}, {"labels": 12, "accuracy": 0.8082411191988956, "low": 0.43376852287665607, "high": 0.9757691711230728, "tasks": 8}, {"labels": 21, "accuracy": 0.9054252167645426, "low": 0.635061967117611, "high": 0.9912312714377881, "tasks": 9}, {"labels": 23, "accuracy": 0.9099492118367123, "low": 0.6425695561906535, "high": 0.9926283796211796, "tasks": 9}, {"labels": 24, "accuracy": 0.9143730620070608, "low": 0.6425695561906535, "high": 0.9926283796211796, "tasks": 9}, {"labels": 26, "accuracy": 0.9186956865904005, "low": 0.6500423175001704, "high": 0.9926283796211796, "tasks": 9}, {"labels": 27, "accuracy": 0.9186956865904005, "low": 0.6500423175001704, "high": 0.9939051455297547, "tasks": 9}, {"labels": 29, "accuracy": 0.9229160296295488, "low": 0.6500423175001704, "high": 0.9939051455297547, "tasks": 9}, {"labels": 30, "accuracy": 0.8762417697184031, "low": 0.6275213842808381, "high": 0.98034259378842, "tasks": 13}, {"labels": 32, "accuracy": 0.881342589055191, "low": 0.635061967117611, "high": 0.98034259378842, "tasks": 13}, {"labels": 33, "accuracy": 0.881342589055191, "low": 0.6275213842808381, "high": 0.98034259378842, "tasks": 13}, {"labels": 35, "accuracy": 0.8863502516910057, "low": 0.6275213842808381, "high": 0.98245356575224, "tasks": 13}, {"labels": 36, "accuracy": 0.8863502516910057, "low": 0.6275213842808381, "high": 0.98245356575224, "tasks": 13}, {"labels": 38, "accuracy": 0.8863502516910057, "low": 0.6275213842808381, "high": 0.9844466810070318, "tasks": 13}, {"labels": 39, "accuracy": 0.8912635343233783, "low": 0.6275213842808381, "high": 0.9844466810070318, "tasks": 13}, {"labels": 41, "accuracy": 0.8912635343233783, "low": 0.6275213842808381, "high": 0.9844466810070318, "tasks": 13}, {"labels": 42, "accuracy": 0.8912635343233783, "low": 0.6275213842808381, "high": 0.9844466810070318, "tasks": 13}, {"labels": 44, "accuracy": 0.8960812367055646, "low": 0.6275213842808381, "high": 0.9863214526624067, "tasks": 13}, {"labels": 46, "accuracy": 0.8960812367055646, "low": 0.6199496497400488, "high": 0.9863214526624067, "tasks": 13}], "changed_share": 0.014285714285714285}, "reasons": {"75": {"doubt": {"question": "label", "label": "food", "confidence": 0.8143141269683838, "rival": "travel", "rival_confidence": 0.14728340374989912}, "reach": 0.037037037037037035}, "31": {"doubt": {"question": "label", "label": "food", "confidence": 0.7998791933059692, "rival": "money", "rival_confidence": 0.15579654156257838}, "reach": 0.018518518518518517}, "69": {"doubt": {"question": "label", "label": "money", "confidence": 0.8590354919433594, "rival": "travel", "rival_confidence": 0.069806756455705}, "reach": 0.018518518518518517}, "95": {"doubt": {"question": "label", "label": "travel", "confidence": 0.7327907681465149, "rival": "money", "rival_confidence": 0.14848038010314646}, "reach": 0.037037037037037035}, "92": {"doubt": {"question": "label", "label": "money", "confidence": 0.9115182161331177, "rival": "sport", "rival_confidence": 0.0626689568674399}, "reach": 0.018518518518518517}, "38": {"doubt": {"question": "label", "label": "food", "confidence": 0.7445221543312073, "rival": "sport", "rival_confidence": 0.1023599054091422}, "reach": 0.018518518518518517}, "53": {"doubt": {"question": "label", "label": "sport", "confidence": 0.8352771997451782, "rival": "travel", "rival_confidence": 0.07766445770224273}, "reach": 0.018518518518518517}, "50": {"doubt": {"question": "label", "label": "travel", "confidence": 0.7914968132972717, "rival": "money", "rival_confidence": 0.13169424299578214}, "reach": 0.037037037037037035}, "3": {"doubt": {"question": "label", "label": "food", "confidence": 0.8513072729110718, "rival": "travel", "rival_confidence": 0.11413090466771614}, "reach": 0.018518518518518517}, "29": {"doubt": {"question": "label", "label": "travel", "confidence": 0.9700073599815369, "rival": "money", "rival_confidence": 0.01613370985025453}, "reach": 0.018518518518518517}, "18": {"doubt": {"question": "label", "label": "travel", "confidence": 0.7694328427314758, "rival": "food", "rival_confidence": 0.09102872523888106}, "reach": 0.018518518518518517}, "85": {"doubt": {"question": "label", "label": "money", "confidence": 0.9167650938034058, "rival": "travel", "rival_confidence": 0.03810310849935572}, "reach": 0.018518518518518517}, "97": {"doubt": {"question": "label", "label": "travel", "confidence": 0.8216515779495239, "rival": "food", "rival_confidence": 0.11858751108498033}, "reach": 0.018518518518518517}, "61": {"doubt": {"question": "label", "label": "travel", "confidence": 0.9154882431030273, "rival": "food", "rival_confidence": 0.049587405428461295}, "reach": 0.018518518518518517}, "52": {"doubt": {"question": "label", "label": "food", "confidence": 0.8344032764434814, "rival": "travel", "rival_confidence": 0.11331132173712888}, "reach": 0.018518518518518517}, "16": {"doubt": {"question": "label", "label": "food", "confidence": 0.9655575156211853, "rival": "travel", "rival_confidence": 0.016504221561157162}, "reach": 0.037037037037037035}, "34": {"doubt": {"question": "label", "label": "travel", "confidence": 0.8155039548873901, "rival": "food", "rival_confidence": 0.08429755899119229}, "reach": 0.018518518518518517}, "62": {"doubt": {"question": "label", "label": "money", "confidence": 0.9330606460571289, "rival": "sport", "rival_confidence": 0.028817948035593233}, "reach": 0.018518518518518517}, "6": {"doubt": {"question": "label", "label": "food", "confidence": 0.8455681204795837, "rival": "sport", "rival_confidence": 0.06746709587851818}, "reach": 0.018518518518518517}, "14": {"doubt": {"question": "label", "label": "travel", "confidence": 0.8445404767990112, "rival": "food", "rival_confidence": 0.07384870119042741}, "reach": 0.018518518518518517}, "78": {"doubt": {"question": "label", "label": "travel", "confidence": 0.8927083611488342, "rival": "money", "rival_confidence": 0.06888936594728934}, "reach": 0.018518518518518517}, "64": {"doubt": {"question": "label", "label": "money", "confidence": 0.9251407980918884, "rival": "food", "rival_confidence": 0.034505006666530225}, "reach": 0.018518518518518517}, "8": {"doubt": {"question": "label", "label": "food", "confidence": 0.882647693157196, "rival": "sport", "rival_confidence": 0.06167232613786311}, "reach": 0.018518518518518517}, "99": {"doubt": {"question": "label", "label": "money", "confidence": 0.9634657502174377, "rival": "food", "rival_confidence": 0.023892328977940802}, "reach": 0.05555555555555555}, "82": {"doubt": {"question": "label", "label": "travel", "confidence": 0.936588704586029, "rival": "money", "rival_confidence": 0.03935897133953481}, "reach": 0.018518518518518517}, "43": {"doubt": {"question": "label", "label": "travel", "confidence": 0.8645607233047485, "rival": "food", "rival_confidence": 0.07331480515552613}, "reach": 0.018518518518518517}, "49": {"doubt": {"question": "label", "label": "sport", "confidence": 0.9555283188819885, "rival": "food", "rival_confidence": 0.01944255572468523}, "reach": 0.018518518518518517}, "77": {"doubt": {"question": "label", "label": "travel", "confidence": 0.879351794719696, "rival": "money", "rival_confidence": 0.0679327008577979}, "reach": 0.018518518518518517}, "11": {"doubt": {"question": "label", "label": "travel", "confidence": 0.8430340886116028, "rival": "food", "rival_confidence": 0.07354148514364}, "reach": 0.018518518518518517}, "60": {"doubt": {"question": "label", "label": "money", "confidence": 0.9700989723205566, "rival": "travel", "rival_confidence": 0.01252002055896595}, "reach": 0.018518518518518517}}}','{"label": {"46": {"food": 1.953165792656364e-06, "money": 4.061721181614075e-09, "sport": 6.299573751533671e-09, "travel": 0.9999980926513672}, "5": {"food": 1.3095010217512026e-05, "money": 0.9990574717521667, "sport": 0.0009243965032510459, "travel": 5.050108029536204e-06}, "30": {"food": 0.00012016456457786262, "money": 6.777581438655034e-05, "sport": 0.017909975722432137, "travel": 0.981902003288269}, "86": {"food": 0.999998927116394, "money": 1.1239717423450202e-06, "sport": 5.3746049388792017e-08, "travel": 2.238486374039894e-08}, "91": {"food": 4.960329079040093e-06, "money": 6.784322295061429e-07, "sport": 0.00038869556738063693, "travel": 0.9996057152748108}, "47": {"food": 7.474923791050969e-09, "money": 6.170606781097376e-08, "sport": 0.9999998807907104, "travel": 2.2763597673503e-09}, "12": {"food": 6.851195848867064e-06, "money": 0.9988355040550232, "sport": 0.0011432869359850883, "travel": 1.4268105587689206e-05}, "84": {"food": 0.9998785257339478, "money": 3.441416311034118e-06, "sport": 9.672815940575674e-05, "travel": 2.1240215573925525e-05}, "7": {"food": 3.436567567405291e-06, "money": 3.3830321626737714e-05, "sport": 2.1729014406446368e-05, "travel": 0.9999409914016724}, "79": {"food": 7.445266447803078e-08, "money": 2.154548042199167e-07, "sport": 8.484754289384e-06, "travel": 0.9999911785125732}, "4": {"food": 1.0, "money": 4.0282754909526375e-09, "sport": 1.0548854234571081e-08, "travel": 5.481548201458075e-11}, "2": {"food": 5.389798388932832e-06, "money": 0.0001707440969767049, "sport": 0.017561376094818115, "travel": 0.9822624921798706}, "80": {"food": 4.989021817891626e-06, "money": 9.698279609438032e-05, "sport": 2.583205514383735e-06, "travel": 0.999895453453064}, "89": {"food": 8.007717724467511e-07, "money": 6.162285717437044e-05, "sport": 1.3994059600008768e-07, "travel": 0.9999374151229858}, "13": {"food": 0.9999954700469971, "money": 4.502586762100691e-06, "sport": 7.016346614818758e-09, "travel": 2.93523338967816e-08}, "67": {"food": 3.831491994787939e-05, "money": 0.9751845598220825, "sport": 0.024495290592312813, "travel": 0.0002817724016495049}, "33": {"food": 0.9999804496765137, "money": 1.112430436478462e-05, "sport": 8.261970833700616e-06, "travel": 2.39459126305519e-07}, "66": {"food": 0.999157190322876, "money": 8.01269561634399e-05, "sport": 1.489799797127489e-05, "travel": 0.0007477840408682823}, "28": {"food": 9.675369074102491e-05, "money": 0.9998276233673096, "sport": 7.14845082256943e-05, "travel": 4.092120889254147e-06}, "71": {"food": 0.0001897795154945925, "money": 0.003689402248710394, "sport": 0.9961063265800476, "travel": 1.4481785001407843e-05}, "19": {"food": 0.005937268491834402, "money": 2.02739338419633e-05, "sport": 2.0522660634014755e-05, "travel": 0.9940219521522522}, "57": {"food": 2.8275799195398577e-05, "money": 4.499384260725492e-07, "sport": 0.9999711513519287, "travel": 1.6468011665438098e-07}, "51": {"food": 9.569387771080073e-08, "money": 1.38233019697509e-07, "sport": 1.4802053804885418e-08, "travel": 0.9999997615814209}, "59": {"food": 2.0710589524242096e-05, "money": 0.9974550604820251, "sport": 0.0023309916723519564, "travel": 0.00019327300833538175}, "25": {"food": 0.9961028099060059, "money": 3.2759680834715255e-06, "sport": 0.003893383778631687, "travel": 4.2436707303750154e-07}, "98": {"food": 2.411959576420486e-05, "money": 0.6525770425796509, "sport": 0.34728342294692993, "travel": 0.00011546189489308745}, "87": {"food": 9.74307496903748e-08, "money": 5.031749606132507e-05, "sport": 7.434057636146463e-08, "travel": 0.9999494552612305}, "20": {"food": 2.6688376237871125e-05, "money": 0.00017754273721948266, "sport": 2.676133135537384e-06, "travel": 0.9997931122779846}, "76": {"food": 8.926072041504085e-06, "money": 4.577136223815614e-06, "sport": 0.9946730732917786, "travel": 0.005313474219292402}, "22": {"food": 5.130849240231328e-05, "money": 0.9998729228973389, "sport": 7.412729610223323e-05, "travel": 1.725412289488304e-06}, "72": {"food": 8.522809480382421e-07, "money": 2.139630623787525e-06, "sport": 0.9999970197677612, "travel": 1.689360118461991e-08}, "94": {"food": 7.473025561921531e-06, "money": 0.9999923706054688, "sport": 1.40955805250087e-07, "travel": 1.5695839072904505e-09}, "42": {"food": 0.9999517202377319, "money": 1.664271803747397e-05, "sport": 2.0057441361132078e-05, "travel": 1.1592503142310306e-05}}}','{"model": "(''label'', (Field(name=''item'', kind=<Kind.TEXT: ''text''>, is_url=False, text_key=''text''),), ''auto'', ''tfidf'')", "pool_size": 100, "stop_set": [30, 91, 84, 79, 47, 80, 13, 66, 19, 59, 87, 20, 76, 98, 72, 94, 51, 42, 31, 69, 53, 29, 61, 97, 16, 52, 62, 78, 6, 8, 54, 28, 41, 34, 38, 5, 46, 99, 82, 14, 22, 90, 77, 60, 71, 48, 7, 45, 70, 25, 21, 9, 85, 24, 93, 58, 67, 10, 49, 56, 32, 1, 73, 86, 100, 89, 88, 64, 68, 95, 92, 36, 23, 39, 74, 12, 27, 50, 3, 83, 26, 37, 63, 65, 43, 96, 11, 40, 33, 75, 17, 55, 35, 18, 57, 81, 15, 2, 4, 44], "learnt": [46, 5, 30, 86, 91, 47, 12, 84, 7, 79, 4, 2, 80, 89, 13, 67, 33, 66, 28, 71, 19, 57, 58, 51, 93, 59, 25, 98, 87, 45, 74, 20, 54, 76, 22, 15, 72, 41, 94, 24], "trials": [[30, 2, true, "\"travel\""], [91, 2, true, "\"travel\""], [84, 2, true, "\"travel\""], [79, 2, true, "\"travel\""], [80, 10, true, "\"travel\""], [13, 10, true, "\"food\""], [66, 10, true, "\"travel\""], [28, 10, true, "\"money\""], [19, 20, true, "\"travel\""], [51, 20, true, "\"travel\""], [59, 20, true, "\"money\""], [25, 20, true, "\"food\""], [87, 20, true, "\"travel\""], [20, 30, true, "\"travel\""], [76, 30, true, "\"travel\""], [72, 30, true, "\"sport\""], [94, 30, true, "\"money\""], [86, 2, false, "\"money\""], [47, 2, false, "\"money\""], [12, 2, false, "\"money\""], [7, 2, false, "\"travel\""], [4, 10, false, "\"food\""], [2, 10, false, "\"travel\""], [89, 10, false, "\"travel\""], [67, 10, false, "\"money\""], [33, 10, false, "\"food\""], [71, 10, false, "\"money\""], [57, 20, false, "\"travel\""], [58, 20, false, "\"money\""], [93, 20, false, "\"food\""], [98, 20, false, "\"money\""], [45, 20, false, "\"food\""], [74, 30, false, "\"money\""], [54, 30, false, "\"food\""], [22, 30, false, "\"money\""], [15, 30, false, "\"money\""], [41, 30, false, "\"sport\""], [24, 30, false, "\"money\""]], "snapshots": [[20, [null, null, null, null, null, null, null, null, "\"travel\"", "\"money\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"money\"", "\"sport\"", "\"money\"", "\"travel\"", "\"food\"", "\"food\"", "\"money\"", "\"sport\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"food\"", "\"food\"", "\"money\"", "\"travel\"", "\"food\"", "\"food\"", "\"food\"", null, "\"sport\"", "\"travel\"", "\"food\"", null, null, "\"money\"", "\"travel\"", "\"travel\"", "\"money\"", "\"money\"", "\"travel\"", "\"money\"", null, "\"money\"", null, "\"food\"", "\"food\"", "\"food\"", "\"food\"", "\"food\"", "\"money\"", "\"money\"", "\"food\"", "\"money\"", null, "\"money\"", "\"sport\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"money\"", null, "\"food\"", null, "\"travel\"", "\"money\"", "\"food\"", "\"travel\"", "\"money\"", "\"sport\"", "\"travel\"", "\"travel\"", "\"money\"", null, "\"food\"", "\"travel\"", "\"food\"", "\"money\"", "\"sport\"", "\"money\"", "\"travel\"", "\"money\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"money\"", null, "\"food\"", "\"travel\"", "\"money\"", "\"money\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"money\"", null, null, "\"travel\""]], [30, [null, null, null, null, null, null, null, null, null, null, null, "\"travel\"", "\"travel\"", null, "\"sport\"", "\"money\"", null, "\"food\"", "\"food\"", "\"money\"", "\"sport\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"food\"", "\"food\"", "\"money\"", "\"travel\"", "\"food\"", "\"food\"", "\"food\"", null, "\"sport\"", "\"travel\"", "\"food\"", null, null, "\"money\"", "\"travel\"", "\"travel\"", "\"money\"", "\"money\"", "\"travel\"", "\"money\"", null, "\"money\"", null, null, "\"food\"", null, "\"food\"", "\"food\"", "\"money\"", "\"money\"", null, null, null, "\"money\"", "\"sport\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"money\"", null, "\"food\"", null, "\"travel\"", "\"money\"", "\"food\"", "\"travel\"", "\"money\"", "\"sport\"", "\"travel\"", "\"travel\"", "\"money\"", null, "\"food\"", "\"travel\"", "\"food\"", "\"money\"", "\"sport\"", "\"money\"", "\"travel\"", "\"money\"", "\"travel\"", "\"travel\"", "\"travel\"", "\"money\"", null, "\"food\"", "\"travel\"", "\"money\"", "\"money\"", "\"travel\"", null, "\"travel\"", "\"money\"", null, null, "\"sport\""]]], "stability": [[10, 0.48925820835022293, 0.3111111111111111], [20, 0.8348245010323468, 0.1125], [30, 0.9798154555940023, 0.014285714285714285]]}');
CREATE TABLE runs (
	project_id BIGINT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	newest_answer BIGINT NOT NULL, 
	ranked_at DOUBLE NOT NULL, 
	first_write_at DOUBLE, 
	writes BIGINT NOT NULL, 
	PRIMARY KEY (project_id, started_at), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE secrets (
	name VARCHAR NOT NULL, 
	value VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE slots (
	project_id BIGINT NOT NULL, 
	task_id BIGINT NOT NULL, 
	home DOUBLE NOT NULL, 
	head DOUBLE, 
	prediction_id BIGINT, 
	published DOUBLE, 
	sent_at DOUBLE, 
	held_since DOUBLE, has_new_result BOOLEAN DEFAULT '0' NOT NULL, is_random BOOLEAN DEFAULT '0' NOT NULL, 
	PRIMARY KEY (project_id, task_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "slots" VALUES(1,46,4.59999999999999962434e-11,NULL,1,4.59999999999999962434e-11,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,5,5.0e-12,NULL,2,5.0e-12,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,30,3.0e-11,NULL,3,0.7499999925,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,86,8.6e-11,NULL,4,0.7499999926,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,91,9.1e-11,NULL,5,9.1e-11,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,47,4.7e-11,NULL,6,0.7499999928,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,12,1.2e-11,NULL,7,0.7499999929,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,84,0.749999993,NULL,8,0.749999993,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,7,0.7499999931,NULL,9,0.7499999931,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,79,0.7499999932,NULL,10,0.7499999932,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,4,0.7499999933,NULL,11,0.7499999933,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,2,0.7499999934,NULL,12,0.7499999934,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,80,0.7499999935,NULL,13,0.7499999935,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,89,0.7499999936,NULL,14,0.7499999936,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,13,0.7499999937,NULL,15,0.7499999937,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,67,0.7499999938,NULL,16,0.7499999938,NULL,1.79917967117352557183e+09,0,0);
INSERT INTO "slots" VALUES(1,33,0.7499999939,NULL,17,0.7499999939,NULL,1.79917967117352557183e+09,0,0);
INSERT INTO "slots" VALUES(1,66,0.749999994,NULL,18,0.749999994,NULL,1.79917967117352557183e+09,0,1);
INSERT INTO "slots" VALUES(1,28,0.7499999941,NULL,19,0.7499999941,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,19,0.7499999942,NULL,20,0.7499999942,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,57,0.7499999943,NULL,21,0.7499999943,NULL,NULL,1,0);
INSERT INTO "slots" VALUES(1,51,0.7499999944,NULL,22,0.7499999944,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,59,0.7499999945,NULL,23,0.7499999945,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,25,0.7499999946,NULL,24,0.7499999946,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,87,0.7499999947,NULL,25,0.7499999947,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,65,7.49999995746273295793e-01,NULL,26,7.49999995746273295793e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,61,7.49999995571428490492e-01,NULL,27,7.49999995571428490492e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,20,0.749999995,NULL,28,0.749999995,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,27,7.49999995736956526215e-01,NULL,29,7.49999995736956526215e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,76,0.7499999952,NULL,30,0.7499999952,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,26,0.749999995723913,NULL,31,0.749999995723913,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,37,0.7499999954,NULL,32,0.7499999954,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,98,7.49999994600000108313e-01,NULL,33,7.49999994600000108313e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,97,7.49999995557142806745e-01,NULL,34,7.49999995557142806745e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,72,7.49999995300000166231e-01,NULL,35,7.49999995300000166231e-01,NULL,1.79917974649644565581e+09,0,1);
INSERT INTO "slots" VALUES(1,63,7.49999995745807446212e-01,NULL,36,7.49999995745807446212e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,52,0.749999995592236,NULL,37,0.749999995592236,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,94,7.49999995366666616369e-01,NULL,38,7.49999995366666616369e-01,NULL,1.79917974649644565581e+09,0,1);
INSERT INTO "slots" VALUES(1,95,7.49999995479047498747e-01,NULL,39,7.49999995479047498747e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,42,7.49999995457142798471e-01,NULL,40,7.49999995457142798471e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,62,0.749999995615942,NULL,41,0.749999995615942,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,92,7.49999995709661804177e-01,NULL,42,7.49999995709661804177e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,31,7.49999995466666624643e-01,NULL,43,7.49999995466666624643e-01,NULL,1.79917979483093643184e+09,0,1);
INSERT INTO "slots" VALUES(1,64,7.49999995728260926419e-01,NULL,44,7.49999995728260926419e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,69,7.49999995471428482218e-01,NULL,45,7.49999995471428482218e-01,NULL,1.79917979483093643184e+09,0,1);
INSERT INTO "slots" VALUES(1,50,7.49999995511428485528e-01,NULL,46,7.49999995511428485528e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,21,7.49999995718840462011e-01,NULL,47,7.49999995718840462011e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,53,7.49999995494285642827e-01,NULL,48,7.49999995494285642827e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,15,7.49999995266666719118e-01,NULL,49,7.49999995266666719118e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,29,7.49999995528571439251e-01,NULL,50,7.49999995528571439251e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,68,7.4999999571775355367e-01,NULL,51,7.4999999571775355367e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,34,7.4999999561449270935e-01,NULL,52,7.4999999561449270935e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,16,7.49999995613043424214e-01,NULL,53,7.49999995613043424214e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,14,7.49999995615458936448e-01,NULL,54,7.49999995615458936448e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,78,7.49999995634782590236e-01,NULL,55,7.49999995634782590236e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,100,7.49999995713043432488e-01,NULL,56,7.49999995713043432488e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,73,7.49999995744409897469e-01,NULL,57,7.49999995744409897469e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,6,7.49999995617391279623e-01,NULL,58,7.49999995617391279623e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,58,7.49999994300000083491e-01,NULL,59,7.49999994300000083491e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,8,7.49999995643478190032e-01,NULL,60,7.49999995643478190032e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,44,7.4999999543904760646e-01,NULL,61,7.4999999543904760646e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,38,7.49999995486666626298e-01,NULL,62,7.49999995486666626298e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,54,7.49999995100000149683e-01,NULL,63,7.49999995100000149683e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,32,7.49999995639130445646e-01,NULL,64,7.49999995639130445646e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,41,7.49999995333333280278e-01,NULL,65,7.49999995333333280278e-01,NULL,1.79917974649644565581e+09,0,0);
INSERT INTO "slots" VALUES(1,93,7.49999994400000091765e-01,NULL,66,7.49999994400000091765e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,36,7.49999995420952303426e-01,NULL,67,7.49999995420952303426e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,99,7.4999999567826081126e-01,NULL,68,7.4999999567826081126e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,75,7.49999995461904656046e-01,NULL,69,7.49999995461904656046e-01,NULL,1.79917979483093643184e+09,0,0);
INSERT INTO "slots" VALUES(1,82,7.49999995686956522078e-01,NULL,70,7.49999995686956522078e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,43,7.49999995681159381533e-01,NULL,71,7.49999995681159381533e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,22,2.19999999999999983459e-11,NULL,72,2.19999999999999983459e-11,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,90,7.49999995402857111415e-01,NULL,73,7.49999995402857111415e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,45,7.49999994800000124861e-01,NULL,74,7.49999994800000124861e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,77,7.49999995708695577079e-01,NULL,75,7.49999995708695577079e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,81,0.749999995743944,NULL,76,0.749999995743944,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,3,7.49999995614975767388e-01,NULL,77,7.49999995614975767388e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,60,7.49999995711594147351e-01,NULL,78,7.49999995711594147351e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,39,7.49999995740217362261e-01,NULL,79,7.49999995740217362261e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,71,7.49999994100000066943e-01,NULL,80,7.49999994100000066943e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,17,7.49999995745341596631e-01,NULL,81,7.49999995745341596631e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,18,7.49999995542857122998e-01,NULL,82,7.49999995542857122998e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,48,7.49999995714492717624e-01,NULL,83,7.49999995714492717624e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,9,7.49999995726086887692e-01,NULL,84,7.49999995726086887692e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,70,7.49999995414285636208e-01,NULL,85,7.49999995414285636208e-01,NULL,NULL,1,1);
INSERT INTO "slots" VALUES(1,40,7.49999995746739145374e-01,NULL,86,7.49999995746739145374e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,56,7.49999995743478198306e-01,NULL,87,7.49999995743478198306e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,85,7.49999995715579625965e-01,NULL,88,7.49999995715579625965e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,1,7.49999995616666637054e-01,NULL,89,7.49999995616666637054e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,24,7.49999995384761808381e-01,NULL,90,7.49999995384761808381e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,96,7.49999995710627920253e-01,NULL,91,7.49999995710627920253e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,88,0.749999995697826,NULL,92,0.749999995697826,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,10,7.49999995730434743101e-01,NULL,93,7.49999995730434743101e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,83,0.749999995721739,NULL,94,0.749999995721739,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,49,7.49999995733695579147e-01,NULL,95,7.49999995733695579147e-01,NULL,NULL,0,1);
INSERT INTO "slots" VALUES(1,23,7.49999995716666534306e-01,NULL,96,7.49999995716666534306e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,74,7.49999994900000133135e-01,NULL,97,7.49999994900000133135e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,11,0.749999995684058,NULL,98,0.749999995684058,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,55,7.4999999574487574705e-01,NULL,99,7.4999999574487574705e-01,NULL,NULL,0,0);
INSERT INTO "slots" VALUES(1,35,7.49999995798260821189e-01,NULL,100,7.49999995798260821189e-01,NULL,NULL,0,0);
CREATE TABLE task_data (
	project_id BIGINT NOT NULL, 
	task_id BIGINT NOT NULL, 
	shown JSON NOT NULL, 
	PRIMARY KEY (project_id, task_id), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "task_data" VALUES(1,1,'{"item": "beach luggage visa flight dessert tournament"}');
INSERT INTO "task_data" VALUES(1,3,'{"item": "oven garlic butter recipe ticket airport"}');
INSERT INTO "task_data" VALUES(1,6,'{"item": "recipe salad butter oven tournament flight"}');
INSERT INTO "task_data" VALUES(1,8,'{"item": "oven simmer salad dessert striker salad"}');
INSERT INTO "task_data" VALUES(1,9,'{"item": "dough pepper garlic recipe passport credit"}');
INSERT INTO "task_data" VALUES(1,10,'{"item": "loan interest refund tax pepper invoice"}');
INSERT INTO "task_data" VALUES(1,11,'{"item": "cruise passport luggage ticket league recipe"}');
INSERT INTO "task_data" VALUES(1,14,'{"item": "visa airport beach luggage pepper keeper"}');
INSERT INTO "task_data" VALUES(1,16,'{"item": "recipe roast simmer oven dough flight"}');
INSERT INTO "task_data" VALUES(1,17,'{"item": "beach airport tour visa tour penalty"}');
INSERT INTO "task_data" VALUES(1,18,'{"item": "airport ticket visa cruise referee goal"}');
INSERT INTO "task_data" VALUES(1,21,'{"item": "pepper recipe garlic butter striker pepper"}');
INSERT INTO "task_data" VALUES(1,23,'{"item": "flight cruise beach passport credit league"}');
INSERT INTO "task_data" VALUES(1,26,'{"item": "goal penalty match tournament tournament visa"}');
INSERT INTO "task_data" VALUES(1,27,'{"item": "butter simmer roast dough oven stadium"}');
INSERT INTO "task_data" VALUES(1,29,'{"item": "hotel airport passport beach luggage invoice"}');
INSERT INTO "task_data" VALUES(1,31,'{"item": "recipe butter simmer dessert loan budget"}');
INSERT INTO "task_data" VALUES(1,32,'{"item": "tour flight cruise beach credit savings"}');
INSERT INTO "task_data" VALUES(1,34,'{"item": "airport flight passport hotel dessert interest"}');
INSERT INTO "task_data" VALUES(1,35,'{"item": "salary credit interest invoice tour coach"}');
INSERT INTO "task_data" VALUES(1,38,'{"item": "butter recipe simmer oven luggage striker"}');
INSERT INTO "task_data" VALUES(1,39,'{"item": "airport ticket beach passport refund stadium"}');
INSERT INTO "task_data" VALUES(1,40,'{"item": "interest tax savings budget interest tournament"}');
INSERT INTO "task_data" VALUES(1,43,'{"item": "hotel tour visa cruise simmer league"}');
INSERT INTO "task_data" VALUES(1,48,'{"item": "loan tax savings refund garlic tournament"}');
INSERT INTO "task_data" VALUES(1,49,'{"item": "tournament stadium striker match coach butter"}');
INSERT INTO "task_data" VALUES(1,50,'{"item": "tour passport hotel cruise credit mortgage"}');
INSERT INTO "task_data" VALUES(1,52,'{"item": "garlic pepper roast simmer hotel loan"}');
INSERT INTO "task_data" VALUES(1,53,'{"item": "tournament keeper league striker tour simmer"}');
INSERT INTO "task_data" VALUES(1,55,'{"item": "tax invoice mortgage savings keeper mortgage"}');
INSERT INTO "task_data" VALUES(1,56,'{"item": "tour airport cruise flight referee luggage"}');
INSERT INTO "task_data" VALUES(1,60,'{"item": "credit interest tax salary savings butter"}');
INSERT INTO "task_data" VALUES(1,61,'{"item": "airport visa ticket cruise flight mortgage"}');
INSERT INTO "task_data" VALUES(1,62,'{"item": "credit budget loan salary goal oven"}');
INSERT INTO "task_data" VALUES(1,63,'{"item": "airport visa tour passport striker hotel"}');
INSERT INTO "task_data" VALUES(1,64,'{"item": "mortgage credit refund budget mortgage league"}');
INSERT INTO "task_data" VALUES(1,65,'{"item": "invoice credit budget tax interest league"}');
INSERT INTO "task_data" VALUES(1,68,'{"item": "dessert pepper salad recipe stadium flight"}');
INSERT INTO "task_data" VALUES(1,69,'{"item": "invoice loan tax mortgage tour penalty"}');
INSERT INTO "task_data" VALUES(1,73,'{"item": "tax budget loan refund salary tax"}');
INSERT INTO "task_data" VALUES(1,75,'{"item": "recipe dessert simmer salad luggage ticket"}');
INSERT INTO "task_data" VALUES(1,77,'{"item": "ticket visa airport flight keeper savings"}');
INSERT INTO "task_data" VALUES(1,78,'{"item": "tour ticket hotel flight refund striker"}');
INSERT INTO "task_data" VALUES(1,81,'{"item": "hotel beach tour flight invoice match"}');
INSERT INTO "task_data" VALUES(1,82,'{"item": "beach tour passport flight simmer budget"}');
INSERT INTO "task_data" VALUES(1,83,'{"item": "interest invoice budget loan butter tournament"}');
INSERT INTO "task_data" VALUES(1,85,'{"item": "budget invoice tax credit tournament flight"}');
INSERT INTO "task_data" VALUES(1,88,'{"item": "passport hotel visa airport cruise salad"}');
INSERT INTO "task_data" VALUES(1,92,'{"item": "loan refund interest salary striker penalty"}');
INSERT INTO "task_data" VALUES(1,95,'{"item": "beach visa flight luggage refund goal"}');
INSERT INTO "task_data" VALUES(1,96,'{"item": "ticket beach cruise hotel budget roast"}');
INSERT INTO "task_data" VALUES(1,97,'{"item": "cruise hotel passport ticket stadium dessert"}');
INSERT INTO "task_data" VALUES(1,99,'{"item": "invoice refund tax interest dough credit"}');
INSERT INTO "task_data" VALUES(1,100,'{"item": "dough roast garlic dessert credit referee"}');
INSERT INTO "task_data" VALUES(1,30,'{"item": "hotel passport airport ticket match coach"}');
INSERT INTO "task_data" VALUES(1,5,'{"item": "credit interest refund loan budget tournament"}');
INSERT INTO "task_data" VALUES(1,86,'{"item": "dough simmer garlic recipe butter budget"}');
INSERT INTO "task_data" VALUES(1,46,'{"item": "ticket hotel beach visa pepper cruise"}');
INSERT INTO "task_data" VALUES(1,47,'{"item": "coach stadium league keeper tournament striker"}');
INSERT INTO "task_data" VALUES(1,91,'{"item": "beach ticket flight visa penalty visa"}');
INSERT INTO "task_data" VALUES(1,12,'{"item": "invoice salary mortgage loan visa tax"}');
INSERT INTO "task_data" VALUES(1,84,'{"item": "recipe simmer dough dessert match visa"}');
INSERT INTO "task_data" VALUES(1,7,'{"item": "luggage flight visa airport savings tour"}');
INSERT INTO "task_data" VALUES(1,79,'{"item": "hotel ticket passport beach match tax"}');
INSERT INTO "task_data" VALUES(1,4,'{"item": "salad oven recipe dessert garlic visa"}');
INSERT INTO "task_data" VALUES(1,2,'{"item": "luggage beach passport cruise savings league"}');
INSERT INTO "task_data" VALUES(1,80,'{"item": "ticket tour flight luggage loan pepper"}');
INSERT INTO "task_data" VALUES(1,89,'{"item": "passport ticket tour hotel simmer loan"}');
INSERT INTO "task_data" VALUES(1,13,'{"item": "garlic recipe dessert dough refund ticket"}');
INSERT INTO "task_data" VALUES(1,33,'{"item": "dough roast garlic oven mortgage cruise"}');
INSERT INTO "task_data" VALUES(1,67,'{"item": "interest invoice salary budget coach tour"}');
INSERT INTO "task_data" VALUES(1,28,'{"item": "savings refund interest loan dessert tax"}');
INSERT INTO "task_data" VALUES(1,66,'{"item": "recipe dessert pepper oven hotel visa"}');
INSERT INTO "task_data" VALUES(1,57,'{"item": "goal match league penalty coach salad"}');
INSERT INTO "task_data" VALUES(1,19,'{"item": "tour luggage beach hotel dough simmer"}');
INSERT INTO "task_data" VALUES(1,71,'{"item": "match goal tournament striker interest tournament"}');
INSERT INTO "task_data" VALUES(1,51,'{"item": "beach visa passport flight visa hotel"}');
INSERT INTO "task_data" VALUES(1,58,'{"item": "loan savings salary refund recipe keeper"}');
INSERT INTO "task_data" VALUES(1,25,'{"item": "pepper salad dough recipe butter goal"}');
INSERT INTO "task_data" VALUES(1,59,'{"item": "savings salary refund mortgage passport coach"}');
INSERT INTO "task_data" VALUES(1,93,'{"item": "pepper simmer salad dough keeper cruise"}');
INSERT INTO "task_data" VALUES(1,87,'{"item": "beach cruise airport passport beach loan"}');
INSERT INTO "task_data" VALUES(1,98,'{"item": "match penalty coach stadium tax salary"}');
INSERT INTO "task_data" VALUES(1,45,'{"item": "simmer dessert roast pepper cruise butter"}');
INSERT INTO "task_data" VALUES(1,74,'{"item": "salary budget savings invoice striker coach"}');
INSERT INTO "task_data" VALUES(1,20,'{"item": "cruise ticket visa flight salary ticket"}');
INSERT INTO "task_data" VALUES(1,54,'{"item": "recipe dough roast pepper loan coach"}');
INSERT INTO "task_data" VALUES(1,76,'{"item": "keeper league penalty goal passport luggage"}');
INSERT INTO "task_data" VALUES(1,15,'{"item": "tax loan savings salary referee interest"}');
INSERT INTO "task_data" VALUES(1,94,'{"item": "refund mortgage salary loan dough tax"}');
INSERT INTO "task_data" VALUES(1,41,'{"item": "tournament match keeper league coach salad"}');
INSERT INTO "task_data" VALUES(1,22,'{"item": "invoice savings tax mortgage visa goal"}');
INSERT INTO "task_data" VALUES(1,72,'{"item": "keeper striker coach league roast tournament"}');
INSERT INTO "task_data" VALUES(1,37,'{"item": "salary refund invoice savings tournament flight"}');
INSERT INTO "task_data" VALUES(1,24,'{"item": "refund budget interest credit penalty goal"}');
INSERT INTO "task_data" VALUES(1,70,'{"item": "dough oven salad roast mortgage hotel"}');
INSERT INTO "task_data" VALUES(1,90,'{"item": "tax budget credit refund oven roast"}');
INSERT INTO "task_data" VALUES(1,44,'{"item": "stadium goal match league beach luggage"}');
INSERT INTO "task_data" VALUES(1,36,'{"item": "goal striker coach match cruise roast"}');
INSERT INTO "task_data" VALUES(1,42,'{"item": "dough garlic roast salad ticket mortgage"}');
CREATE TABLE tasks (
	project_id BIGINT NOT NULL, 
	id BIGINT NOT NULL, 
	is_open BOOLEAN NOT NULL, 
	is_readable BOOLEAN NOT NULL, 
	missing_field VARCHAR, 
	data_digest BLOB NOT NULL, 
	work_digest BLOB NOT NULL, overlap BIGINT DEFAULT '1' NOT NULL, score DOUBLE, 
	PRIMARY KEY (project_id, id), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES(1,1,1,1,NULL,X'69D29133CE6DD9B41243B8A6',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,3,1,1,NULL,X'515CA2E9270B51BEDA8A590F',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,6,1,1,NULL,X'86ED48027ED48CE3C0175A78',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,8,1,1,NULL,X'6F8C55CAA49C2CBB6894B9DA',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,9,1,1,NULL,X'17E436F1D7CE76E271D831CD',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,10,1,1,NULL,X'82D84DA531637770A0B98BA2',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,11,1,1,NULL,X'C41D574E7FA2A38B271B2316',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,14,1,1,NULL,X'4E138BA79E57BBA988139FDD',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,16,1,1,NULL,X'8C7292E04BBB01DC39EDFF88',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,17,1,1,NULL,X'5BEF869AF483623B89B7BEEB',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,18,1,1,NULL,X'BFFF02290A315D9D65F8EDDA',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,21,1,1,NULL,X'EB9D1C9FB631F8CDCEA233E7',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,23,1,1,NULL,X'6CF72D63324444EAF48654BB',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,26,1,1,NULL,X'BB7A04F3161F2766DF0D530E',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,27,1,1,NULL,X'31336D5E324264434D4A185B',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,29,1,1,NULL,X'F673BA76689C2941E0DD4AE4',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,31,1,1,NULL,X'29CB18FA34D8DF7E4D9CB774',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,32,1,1,NULL,X'0C33F217E8AB265E27D0F0AD',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,34,1,1,NULL,X'0A3A751CF9A769FD67DCB2D0',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,35,1,1,NULL,X'5A57560E5ABB9C50514863D4',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,38,1,1,NULL,X'BB50990AFE786EC861E88659',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,39,1,1,NULL,X'F6397D4E2A96A7318C29ABC2',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,40,1,1,NULL,X'1952A3ACAAAA8F72A7DD7A20',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,43,1,1,NULL,X'709C4F07245AA2A9D4A1AF02',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,48,1,1,NULL,X'A058FB6F6E5BED3679E72E59',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,49,1,1,NULL,X'B8E9E048C9D34DFD59DF94B4',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,50,1,1,NULL,X'F565321BCEE671AC421302C2',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,52,1,1,NULL,X'654C2E5B28DCF6E351768908',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,53,1,1,NULL,X'9E0DB37B2C74344BDF5F75F8',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,55,1,1,NULL,X'130A8E6A361460062BC8E130',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,56,1,1,NULL,X'4EDCA60B15CDEF30050DD0ED',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,60,1,1,NULL,X'96699458636042255A831D83',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,61,1,1,NULL,X'5085158E7B2C8E2A8C1D76B3',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,62,1,1,NULL,X'BBC6240DD8784B592DC027A2',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,63,1,1,NULL,X'85060F3B17C842A84383E70D',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,64,1,1,NULL,X'CDA230BBEC487651FF558ABB',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,65,1,1,NULL,X'E1BB9134BDC598FD4C5735ED',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,68,1,1,NULL,X'9905B15AB06D25661069A3E2',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,69,1,1,NULL,X'9545A10C425605D68D4B7351',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,73,1,1,NULL,X'F14E9C47A1C9D72191B04B7B',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,75,1,1,NULL,X'0D8B17FB87DD04AE4DB59D30',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,77,1,1,NULL,X'62BA256EBF576FC63A62B309',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,78,1,1,NULL,X'074E8E4144677FC74834B849',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,81,1,1,NULL,X'DE7269BD6E7A6EEE68926825',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,82,1,1,NULL,X'B7076AA8ED6CA3C37B2AF239',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,83,1,1,NULL,X'F1E5441AB6470A25D7E89EFD',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,85,1,1,NULL,X'05560D6CDEDF6A022942FD62',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,88,1,1,NULL,X'3514CF47BF52C4332154A36B',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,92,1,1,NULL,X'6E5778DC6F23BD5FB367B318',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,95,1,1,NULL,X'D6086BC316D638D51B63D57A',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,96,1,1,NULL,X'F7E3C1A5346DC0E4366E511B',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,97,1,1,NULL,X'7018D18FDCEBE732F6417733',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,99,1,1,NULL,X'3AF292A261A6C5AEFCF5B6F1',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,100,1,1,NULL,X'FD98217BAF82DFE47F6FCDA7',X'EA159CBAD63B772EC4326356',1,NULL);
INSERT INTO "tasks" VALUES(1,30,0,1,NULL,X'0991DBFE8742CE4D3EC19A7C',X'1013A8D4FB2E8E25BC3DF41D',2,NULL);
INSERT INTO "tasks" VALUES(1,5,0,1,NULL,X'AF3B059FFEAF8522D92BE5B1',X'49D2E30E0998966679CF8048',2,NULL);
INSERT INTO "tasks" VALUES(1,86,0,1,NULL,X'90FF89BB5A8836941FD7FAE3',X'42904B7BCF518BB426333243',2,NULL);
INSERT INTO "tasks" VALUES(1,46,0,1,NULL,X'497D35B8DB71EEC64E907B1A',X'2FF21CE754BF49700766C4C0',2,NULL);
INSERT INTO "tasks" VALUES(1,47,0,1,NULL,X'D6A1A4ABA850415C9EFE1B77',X'876CCF854841CAD967884D6C',2,NULL);
INSERT INTO "tasks" VALUES(1,91,0,1,NULL,X'A45BBF4520F24F21D644861C',X'B843F986E75DE8A489F9C56A',2,NULL);
INSERT INTO "tasks" VALUES(1,12,0,1,NULL,X'C1649FC16D8CA879296F40BC',X'B80A980094EF001799B9E49F',2,NULL);
INSERT INTO "tasks" VALUES(1,84,0,1,NULL,X'477DD020D1240C65466B44BF',X'586ED619174065AF37F980F1',1,NULL);
INSERT INTO "tasks" VALUES(1,7,0,1,NULL,X'601F3C4EAC6990986BE9C529',X'4C345B34A0B2F5F4DE1E15BD',1,NULL);
INSERT INTO "tasks" VALUES(1,79,0,1,NULL,X'AD059C6A3FF2AA6CDE5FA2C2',X'8AB088ADCBEE816DCFD57BE7',1,NULL);
INSERT INTO "tasks" VALUES(1,4,0,1,NULL,X'33AD4A567CDCEA0A7D1D3D99',X'BCC9C97D99F0AED7A9D3FD26',1,NULL);
INSERT INTO "tasks" VALUES(1,2,0,1,NULL,X'C73C21125A9FB7992A2D74C0',X'5DDD916F40CDD1D15AF53D57',1,NULL);
INSERT INTO "tasks" VALUES(1,80,0,1,NULL,X'63A4DAD30536D165D649E578',X'D84A23CCDABDEDD297252989',1,NULL);
INSERT INTO "tasks" VALUES(1,89,0,1,NULL,X'F416AF65862D90D04C02B312',X'7A85328A478C890E4238BF14',1,NULL);
INSERT INTO "tasks" VALUES(1,13,0,1,NULL,X'8582E62B0146910DBD9578F1',X'CB14F0DDD3B304EAD7BEB1C2',1,NULL);
INSERT INTO "tasks" VALUES(1,33,0,1,NULL,X'2A7B062A039A4031A57A7143',X'DB6C145F0D41A0B47955CF6A',1,NULL);
INSERT INTO "tasks" VALUES(1,67,0,1,NULL,X'A3AD2B2640CABD1D965EEAEC',X'58E96B305F015A0C0C260577',1,NULL);
INSERT INTO "tasks" VALUES(1,28,0,1,NULL,X'04E5BA849A90DB7462489B6D',X'8EBABF385243C80CA8838D1D',1,NULL);
INSERT INTO "tasks" VALUES(1,66,0,1,NULL,X'15102D50D62279C8A77655FA',X'B27542F63309BF822DDB42D5',1,NULL);
INSERT INTO "tasks" VALUES(1,57,0,1,NULL,X'FC1E29280A417B92BF7FF286',X'E8D1406ADB68D8804C77AE7B',1,NULL);
INSERT INTO "tasks" VALUES(1,19,0,1,NULL,X'EBA2EBD27C9C1A2E12375CB1',X'D115ED966A7C2CF9FC5DB9E1',1,NULL);
INSERT INTO "tasks" VALUES(1,71,0,1,NULL,X'FDD39FB6DB60D55E81F02F3C',X'ECE368D9E4FD734A4A902E26',1,NULL);
INSERT INTO "tasks" VALUES(1,51,0,1,NULL,X'99A584AD5B6D2258F80F804C',X'CB4F208A3AA66FCEDF8D9120',1,NULL);
INSERT INTO "tasks" VALUES(1,58,0,1,NULL,X'C02C5CF0470E41CFD998C26D',X'7CD5865673828CEB7D2A2824',1,NULL);
INSERT INTO "tasks" VALUES(1,25,0,1,NULL,X'A6DBFA1C526527C10CA14A9C',X'411D4A33BA789668CEE3D695',1,NULL);
INSERT INTO "tasks" VALUES(1,59,0,1,NULL,X'3DD93591E0FBB9DCF4CF7A0C',X'E27F86A9BD0A633B4B5F6385',1,NULL);
INSERT INTO "tasks" VALUES(1,93,0,1,NULL,X'C88A68CC7059223FD901DF05',X'FBE60CF5425D7A120D067FE0',1,NULL);
INSERT INTO "tasks" VALUES(1,87,0,1,NULL,X'1A24748742184F49BCE9496F',X'AE04C3CE11A62E5F68F3D981',1,NULL);
INSERT INTO "tasks" VALUES(1,98,0,1,NULL,X'8F9016208ABC0674C3434599',X'ADCE7AE4A6E37BAB6E565C95',1,NULL);
INSERT INTO "tasks" VALUES(1,45,0,1,NULL,X'FC233F6B46A55E6FB0A9837D',X'4DADBF978E12D2C5C7FA6179',1,NULL);
INSERT INTO "tasks" VALUES(1,74,0,1,NULL,X'3E7ECC47D60CB6476BE11E8D',X'238851E4E37BAD673F230F36',1,NULL);
INSERT INTO "tasks" VALUES(1,20,0,1,NULL,X'078762D76EBCD97D1AEF70BE',X'38CF9F89D92FD6E4D7D5B312',1,NULL);
INSERT INTO "tasks" VALUES(1,54,0,1,NULL,X'B9E8F6503F0801EE688FB360',X'3C749BB3E0373ED9939BB1B0',1,NULL);
INSERT INTO "tasks" VALUES(1,76,0,1,NULL,X'51F149DCA8A84596408F30CA',X'20C88E27B4D339DB54EDC453',1,NULL);
INSERT INTO "tasks" VALUES(1,15,0,1,NULL,X'9713249460943EB279F9C091',X'A1E3F1A2A31FCA2E1544BEBE',1,NULL);
INSERT INTO "tasks" VALUES(1,94,0,1,NULL,X'C5CE2B7031C31B0A573F41AB',X'42B1293BAA5A5CF9D585F42E',1,NULL);
INSERT INTO "tasks" VALUES(1,41,0,1,NULL,X'5F8651C50FE4619B48991CF4',X'66887E2BF403963E3E84A810',1,NULL);
INSERT INTO "tasks" VALUES(1,22,0,1,NULL,X'2D7D43274BD2C51863C8F6AD',X'0E97EE63368620EBBD3D2A1F',3,NULL);
INSERT INTO "tasks" VALUES(1,72,0,1,NULL,X'53040E00EE1B5A099FB9E779',X'B4D4F564DEEC3CF120A32644',1,NULL);
INSERT INTO "tasks" VALUES(1,37,0,1,NULL,X'9953FB163FD9F453B5A7D72C',X'38017F3150593F25FDE6838C',1,NULL);
INSERT INTO "tasks" VALUES(1,24,0,1,NULL,X'9953ABD34D42FB05D8A28F67',X'E032D9823113EF3D947D7826',1,NULL);
INSERT INTO "tasks" VALUES(1,70,0,1,NULL,X'E9867F5DCC08458D97BFB248',X'7251402DCB55B8348F8DDF99',1,NULL);
INSERT INTO "tasks" VALUES(1,90,0,1,NULL,X'C94D0F66DAB58801AF60EF91',X'5A1F504658101764FE38CBB9',1,NULL);
INSERT INTO "tasks" VALUES(1,44,0,1,NULL,X'001F32DDDADB32D479625C0A',X'CF44838C31F85F2B6D616B57',1,NULL);
INSERT INTO "tasks" VALUES(1,36,0,1,NULL,X'B6267FB5BB9CB276A254283D',X'1976497DDB29684CF644E141',1,NULL);
INSERT INTO "tasks" VALUES(1,42,0,1,NULL,X'19D42AF1A3860D0074317FF1',X'280B6207B5199220EAE742AB',1,NULL);
CREATE TABLE vectors (
	project_id BIGINT NOT NULL, 
	encoder VARCHAR NOT NULL, 
	text_digest BLOB NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (project_id, encoder, text_digest), 
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "vectors" VALUES(1,'words',X'E105152AE344B13ED53E71C7',X'0140C41C010042480150A19D0160CDA4014050D8015039D9');
INSERT INTO "vectors" VALUES(1,'words',X'ABEFCBF41CC28EA0A1EFC86D',X'0110CE1D01008476016004A8012061E801E019E901F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'02F9BDD75BC2A959DDFF0A2A',X'0110510901B0CD1301109B2201609966011062E3012061E8');
INSERT INTO "vectors" VALUES(1,'words',X'099FD05C4073C0CBAB3B8939',X'0130DA0B01B0CD1301D0852C01A08590010070910160CEB6');
INSERT INTO "vectors" VALUES(1,'words',X'15CC33668F36E830A228446C',X'01F0651C01D0852C0160B74F012095B4014050D8015039D9');
INSERT INTO "vectors" VALUES(1,'words',X'129F9C7C0E51F94D3D5772CD',X'01B0CD130110CA280160B74F0160996601007091015039D9');
INSERT INTO "vectors" VALUES(1,'words',X'B00816094747662229AC8BAF',X'01F0651C0110CA280160CDA401E0D0C6014050D8015039D9');
INSERT INTO "vectors" VALUES(1,'words',X'AC2A35067B5F16877D5D12CF',X'01109B2201A0464A01609966015039D901F0B4D9011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'B4AFA1D494810A0B26E5DC89',X'01005B1B01F0651C01B04E27014050D801A0A0D901F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'711E37BAD4F7A778A279C784',X'0140C41C0110CE1D01109B2201007091014081D201608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'F768D1484E63C2834E7ED9C3',X'01005B1B0110CA280100424801609966015039D901A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'8FE53A2C72FA4C88A1353AD2',X'01B0CD1301005B1B0160B74F01A0859001A08FA401F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'A341D3CF59F3E1656E9E1829',X'01109B2201B04E270160B74F016004A801105EB1012095B4');
INSERT INTO "vectors" VALUES(1,'words',X'BA0D2C2ED5E998F3998CF413',X'0140C41C01803C37016004A80180A3B2012095B401608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'8A2E24EB9C084DA406E31938',X'01005B1B01F0651C0110CA28010042480160B77E014081D2');
INSERT INTO "vectors" VALUES(1,'words',X'8C2A3B2668F0CC1C42235CA7',X'0130DA0B0110CE1D01B04E2701D0852C01105EB10180A3B2');
INSERT INTO "vectors" VALUES(1,'words',X'7DBAA26E0552147E048FF7F2',X'0110510901B0CD1301A0464A0160CEB601F0B4D901608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'A1FA581A903187B66FEC94F8',X'0110510901B0CD1301005B1B01B04E2701A0464A0160B74F');
INSERT INTO "vectors" VALUES(1,'words',X'EBD723037324D82ED7C8ED6C',X'01005B1B01109B2201D0852C0160996601A08FA40160CDA4');
INSERT INTO "vectors" VALUES(1,'words',X'6FE20161C806BE48EFC59EB6',X'011051090100424801A0464A010070910150A19D011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'741105D790DD14B01DEE2117',X'01109B22010084760150A19D0160CDA4016004A80180A3B2');
INSERT INTO "vectors" VALUES(1,'words',X'BAA9181355FD37081D13E83B',X'01005B1B01B04E2701D0852C0160CDA401E0D0C6015039D9');
INSERT INTO "vectors" VALUES(1,'words',X'D922E1F7354A12E9F7BE0B58',X'0110510901A08FA40160CDA4015039D901A0A0D901F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'94EE4F4CB936C32B4FDD1823',X'0130DA0B016004A801105EB1022095B401608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'A2283704859CCAE578106D6D',X'0130DA0B01109B220180A3B2012095B40160CEB601608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'3C23798EFB7488A76313AC83',X'01109B2201B04E2701609966016004A80180A3B2012095B4');
INSERT INTO "vectors" VALUES(1,'words',X'4A8921C7E0C3D99A05493AE2',X'0110CA2801803C37010042480160CDA4015039D901F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'0965C3E11692454774D92C8F',X'01005B1B01F0651C0110CA2801D0852C010042480150A19D');
INSERT INTO "vectors" VALUES(1,'words',X'6B3209130AB202FA56C9C18B',X'01E09D020130DA0B01803C3701E0D0C6011062E3012061E8');
INSERT INTO "vectors" VALUES(1,'words',X'DD77574C12FF4E55925B7499',X'01E09D0201803C370100847601A08FA4014081D2014050D8');
INSERT INTO "vectors" VALUES(1,'words',X'92F421FECB9B8C154687662C',X'0140C41C01B04E2701007091016004A801608ADC011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'04B30FDE6978BB3F02835B0B',X'01F0651C01D0852C010042480160B77E01A08FA40160CDA4');
INSERT INTO "vectors" VALUES(1,'words',X'531F976854DAD6763BA0B0CF',X'01E09D020130DA0B01803C3701A08590012061E801E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'07279FADA6BB17EDB3D99792',X'01105109010070910160CEB601F0B4D9011062E301F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'0655981EFC96263BD1F56723',X'01005B1B0210CA2801D0852C0100847601A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'A569688918C8089B8DE87820',X'01803C370100847601A08590014081D2012061E801E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'F03D76A8049FEEC309DDE3E4',X'01005B1B01004248015039D901A0A0D901608ADC011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'CEEDCAFE4FACAD5E66C5515A',X'01B0CD130110CA2801A0464A0160B74F01A0859001007091');
INSERT INTO "vectors" VALUES(1,'words',X'C8158C806148AD9CEC81807D',X'01E09D0201105109010042480160996601A0859001F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'73C879B2E4D235652079AEEA',X'0110CE1D01B04E270150A19D01105EB1014050D8012061E8');
INSERT INTO "vectors" VALUES(1,'words',X'A5EEFF7F58FA45538B32DF3E',X'0100424801E0D0C6014081D2011062E3012061E801E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'53862B4C7AD0CF88926B1D9D',X'0110CE1D01109B2201B04E27026004A801608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'535C8C897838E5A13A8F19E4',X'0130DA0B0110CA2801D0852C0160B74F01A08FA401A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'67D7BF0A8D86AF65784DD096',X'01005B1B010042480160B74F014050D8015039D901F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'29035936892F8833962D0FA9',X'01E09D020130DA0B01803C3701E0D0C6012061E801F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'7EFE2AF6295DCBAB464F361F',X'011051090140C41C01B04E27016004A80180A3B2012095B4');
INSERT INTO "vectors" VALUES(1,'words',X'28CD87594B74E85DEAE06586',X'0230DA0B0110CA2801008476014081D201E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'4352AABE8BDFD90092C3851B',X'0110510901A08590010070910150A19D015039D9011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'92711771F473A1E324EBE4F7',X'0210CA2801D0852C014050D8015039D901A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'6D1EA8C47CC251428FBE40B4',X'0110CE1D01105EB10180A3B201E0D0C601608ADC012061E8');
INSERT INTO "vectors" VALUES(1,'words',X'3C3523571A2C095E485CDECF',X'01B0CD1301D0852C0160B74F0160996601A0859001F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'2D486B6DC867966AA19795BF',X'01E09D0201B0CD130110CE1D01109B2201B04E2701105EB1');
INSERT INTO "vectors" VALUES(1,'words',X'6ED805138AF1D65FAA10AD68',X'01E09D0201005B1B01F0651C0110CA2801D0852C01105EB1');
INSERT INTO "vectors" VALUES(1,'words',X'A739DB6C141659680242898F',X'0140C41C01D0852C010042480160CDA401105EB101A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'17B2AB5CF7026FB84D9818F2',X'0110CA280150A19D016004A801105EB10180A3B2014081D2');
INSERT INTO "vectors" VALUES(1,'words',X'C36A262376F0D820CCEB3AA1',X'0110510901B0CD1301D0852C0100709101F0B4D9011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'EA823567CB50872709720376',X'01B0CD1301A0464A026099660160CEB601E0D0C6');
INSERT INTO "vectors" VALUES(1,'words',X'D519AF5AB33B23AF872A52AD',X'0130DA0B0140C41C01109B2201B04E27012095B401608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'F8597E23986DBDD3040430C9',X'0230DA0B012095B401E0D0C6014081D201E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'91167C6E996FFF93CEF3809B',X'0130DA0B0140C41C01D0852C016004A80180A3B201608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'85DAA0429B46377E71B7286C',X'0110CE1D01109B220160B77E016004A801105EB1012095B4');
INSERT INTO "vectors" VALUES(1,'words',X'CECC0749A16CF55647823A3D',X'010042480160B74F016099660160CEB601F0B4D9011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'814B59924E6EA006FB1C587B',X'01005B1B01109B220160CDA4014050D8015039D901F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'71AC8A811E9053FD59798620',X'0140C41C0110CE1D0160CDA40180A3B2012095B4012061E8');
INSERT INTO "vectors" VALUES(1,'words',X'3A50C40E19F1FE984CE1CDE7',X'01F0651C01A08FA40180A3B2014050D8015039D901A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'5C6F1CC32F2024D314BEA06E',X'01F0651C01109B2201004248014050D802A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'A510DA8653C441D5CD194650',X'011051090140C41C01A0464A0160B74F0160B77E011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'00A70A06C13D5FAFBDDD539D',X'01803C3701A08FA4014081D201A0A0D901E019E901F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'963CD9CDD7D3C601C3CF2436',X'01D0852C0160CDA4014050D801A0A0D901F0B4D901608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'EE46FB953C2FB6C43C8A7AFD',X'011051090110CE1D01109B2201B04E270150A19D016004A8');
INSERT INTO "vectors" VALUES(1,'words',X'9CFC82DFEFE6067751EF8E6E',X'01B0CD130100709101A08FA40160CEB601E0D0C601F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'2BDD7E30A8A6ADE480C0F4E2',X'0110510901B0CD130110CA280160B74F01F0B4D901E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'E27132F90724710DEC24DF12',X'01005B1B01F0651C014050D8015039D9012061E801E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'27AE5D74D47357F6D033DF6B',X'0140C41C01D0852C01803C3701004248014050D801A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'032AD0E5C9560DA8497BF8AE',X'01B0CD1301109B220160B74F0160CEB601F0B4D901608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'82036EF551BC94C49217F2C8',X'0140C41C0110CE1D016004A801105EB1012095B40160CEB6');
INSERT INTO "vectors" VALUES(1,'words',X'396C437F06A5F53515B4FCE5',X'01B0CD1301005B1B01803C370100424801A08FA4014050D8');
INSERT INTO "vectors" VALUES(1,'words',X'F1FF35FFBCEAF041659612AA',X'0110510901B0CD130160996601A085900160CEB6014081D2');
INSERT INTO "vectors" VALUES(1,'words',X'BBEE9B5D4A7B5D3BAB0ACBB5',X'01F0651C0110CA2801D0852C01A08FA40160CDA401105EB1');
INSERT INTO "vectors" VALUES(1,'words',X'A56F7B5006F47A915BFA3BE0',X'02005B1B0110CE1D0110CA2801D0852C01004248');
INSERT INTO "vectors" VALUES(1,'words',X'8A8587CDEE514F3EAD1F21A9',X'0110CE1D0160CDA40180A3B2012095B401608ADC012061E8');
INSERT INTO "vectors" VALUES(1,'words',X'5B567A492C73A2D3FA5AA2B3',X'01005B1B016004A8014050D8015039D901A0A0D901E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'ADCBC6874F3A15A38231A005',X'01F0651C0110CA280100424801A08590014050D8015039D9');
INSERT INTO "vectors" VALUES(1,'words',X'EB0219D029C3C90BA2A9F1D0',X'0130DA0B01109B2201B04E2701A0464A016004A801105EB1');
INSERT INTO "vectors" VALUES(1,'words',X'023DBCC95FCF8DFE36E893B8',X'01B0CD1301005B1B01F0651C01A0464A010070910160CEB6');
INSERT INTO "vectors" VALUES(1,'words',X'322FDE4A354F1B5D18206555',X'01D0852C0160CDA40180A3B2015039D901A0A0D901E019E9');
INSERT INTO "vectors" VALUES(1,'words',X'FD5D32F9DB9AD0FEDAE7FA12',X'0110510901005B1B01A0464A01A085900150A19D011062E3');
INSERT INTO "vectors" VALUES(1,'words',X'C7083D761B13981EA0A46DD0',X'01E09D020130DA0B01803C370160CDA401E0D0C601F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'D3BA30BC07CF70BD5820C93F',X'0140C41C01B04E2701803C370250A19D01608ADC');
INSERT INTO "vectors" VALUES(1,'words',X'81275445C6DD386CB6650850',X'01F0651C0110CA28010084760260CDA401A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'2EFD8B637676526F9AE61997',X'01E09D020250A19D016004A801105EB10180A3B2');
INSERT INTO "vectors" VALUES(1,'words',X'5F674030F5C13DC528D67C48',X'01B04E270110CA2801D0852C01A08FA4014081D201A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'14657D2BB70F7929994B85F6',X'0110CE1D01109B2201B04E2701008476012095B401E0D0C6');
INSERT INTO "vectors" VALUES(1,'words',X'601A6D260C33979E976141F0',X'01803C370100424801A08FA401105EB1014050D801A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'7CF822EFEFC947373BAB2229',X'01E09D0201F0651C0110CA280160996601A08FA401A0A0D9');
INSERT INTO "vectors" VALUES(1,'words',X'CCB85EC6C62BC53F106452CA',X'0130DA0B0160CEB601E0D0C6012061E801E019E901F045FD');
INSERT INTO "vectors" VALUES(1,'words',X'AD53CE2F944ABBD51FF8AA73',X'0160B74F02A085900100709101E0D0C601F0B4D9');
INSERT INTO "vectors" VALUES(1,'words',X'F745A73707740466B6B56D4A',X'0110CE1D01109B220110CA280150A19D016004A80180A3B2');
INSERT INTO "vectors" VALUES(1,'words',X'280F5EF91DC1FE87696E5103',X'0110510901B0CD130140C41C01A0464A01609966014050D8');
INSERT INTO "vectors" VALUES(1,'words',X'D7AA2A93AC0E6AA7D4C42955',X'0140C41C01B04E2701008476012095B4014081D201608ADC');
CREATE INDEX slots_by_published ON slots (project_id, published);
CREATE INDEX attachments_by_name ON attachments (project_id, name);
CREATE INDEX tasks_by_openness ON tasks (project_id, is_open, id);
CREATE INDEX slots_by_wanted ON slots (project_id, coalesce(head, home));
COMMIT;
